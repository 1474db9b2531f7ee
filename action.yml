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
    - name: Build sitecensus
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/bin/sitecensus.js ] || [ ! -d node_modules ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          npm run build -- --command
        fi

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
        words+=(--)
        [ -n "$INPUT_PATH$INPUT_CONFIG" ] || words+=(.)
        add '' "$INPUT_PATH"
        code=0
        node "$GITHUB_ACTION_PATH/dist/bin/sitecensus.js" "${words[@]}" || code=$?
        printf 'report=%s\nexit-code=%s\n' "$out" "$code" >> "$GITHUB_OUTPUT"
        exit "$code"
