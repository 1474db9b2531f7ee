name: sitecensus
description: Checks the links of a built site, a folder of Markdown or a live site, and annotates the pull request.
branding: { icon: link, color: blue }

inputs:
  path:
    description: The folders or URLs to check, one on each line. By default those of "config", or else the workspace.
  base-url:
    description: The address at which the folder will stand. By default it is learnt from the folder.
  fail-on:
    description: What fails the step, such as "dead,fragment", "new" or "none". By default, dead links.
  accept:
    description: Patterns of known problems, one on each line.
  baseline:
    description: The folder of an earlier report to compare with.
  config:
    description: A settings file.
  external:
    description: '"false" leaves links to other sites unchecked.'
    default: "true"
  args:
    description: More options of "sitecensus crawl", one on each line, such as --exclude=/drafts/*
  out:
    description: The report folder. By default a new one in the runner's temporary folder.

outputs:
  report:
    description: The report folder, which holds report.html and report.sarif.
    value: ${{ steps.crawl.outputs.report }}
  exit-code:
    description: 0 if nothing fails the run, 1 if something does, and 2 if there is no verdict.
    value: ${{ steps.crawl.outputs.exit-code }}

runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and the cache refuses the "/./" in a local action's path.
    - name: Name the build
      id: build
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sources=$(find package.json package-lock.json cli shared scripts -type f ! -name '*.generated.ts' | LC_ALL=C sort)
        hash=$(tr '\n' '\0' <<< "$sources" | xargs -0 cat | node -p 'require("crypto").hash("sha256", fs.readFileSync(0))')
        {
          echo "folder=$(node -p 'process.cwd()')"
          echo "key=sitecensus-$RUNNER_OS-$RUNNER_ARCH-$hash"
          [ -d node_modules ] || echo 'is-bare=true'
        } >> "$GITHUB_OUTPUT"

    - name: Restore the build
      id: cache
      if: steps.build.outputs.is-bare
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.build.outputs.key }}
        path: |
          ${{ steps.build.outputs.folder }}/dist/bin
          ${{ steps.build.outputs.folder }}/node_modules

    - name: Build sitecensus
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -d node_modules ]; then
          bash scripts/build-for-action.sh
        elif [ ! -f dist/bin/sitecensus.js ]; then
          npm run build -- --command
        fi

    # Saved now, since the job's end saves nothing once a dead link has failed it.
    - name: Save the build
      if: steps.build.outputs.is-bare && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.build.outputs.key }}
        path: |
          ${{ steps.build.outputs.folder }}/dist/bin
          ${{ steps.build.outputs.folder }}/node_modules

    # An input that stood in the script itself could run commands, so each comes through the environment.
    - name: Check the links
      id: crawl
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_EXTERNAL: ${{ inputs.external }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUT: ${{ inputs.out }}
      run: |
        words=(crawl)
        add() {
          while read -r line; do
            line=${line%$'\r'}
            if [ -n "$line" ]; then words+=("$1$line"); fi
          done <<< "$2"
        }
        out=${INPUT_OUT%%[$'\r\n']*}
        out=${out:-$(mktemp -d "$RUNNER_TEMP/sitecensus.XXXXXX")}
        add --out= "$out"
        add --base-url= "$INPUT_BASE_URL"
        add --fail-on= "$INPUT_FAIL_ON"
        add --accept= "$INPUT_ACCEPT"
        add --baseline= "$INPUT_BASELINE"
        add --config= "$INPUT_CONFIG"
        case $INPUT_EXTERNAL in
          true | '') ;;
          false) words+=(--no-external) ;;
          *) echo '::error::The input "external" must be true or false.' && exit 2 ;;
        esac
        add '' "$INPUT_ARGS"
        # As in the command, the last one holds.
        previous=
        for word in "${words[@]}"; do
          if [ "$previous" = --out ] || [[ $word = --out=* ]]; then out=${word#--out=}; fi
          previous=$word
        done
        words+=(--)
        [ -n "$INPUT_PATH$INPUT_CONFIG" ] || words+=(.)
        add '' "$INPUT_PATH"
        code=0
        # On Windows, bash would rewrite --accept=/old as a path on the disk.
        export MSYS_NO_PATHCONV=1 MSYS2_ARG_CONV_EXCL='*'
        node "$GITHUB_ACTION_PATH/dist/bin/sitecensus.js" "${words[@]}" || code=$?
        printf 'report=%s\nexit-code=%s\n' "$out" "$code" >> "$GITHUB_OUTPUT"
        exit "$code"
