import { realpathSync, statSync } from 'node:fs';
import { upgraded } from '../format/read-rows.ts';
import { UrlRows } from '../format/url-rows.ts';
import { causeOf, FolderFiles } from '../local/folder/folder-files.ts';
import { MARKDOWN_FILE } from '../local/folder/repository-host.ts';
import { localFolder, readLocalReport } from '../local/report-places.ts';
import { CensusError } from '../model/census-error.ts';
import { withoutHash } from '../url/route.ts';
import { partsOf } from './link-form.ts';
import { fileBeside, isRelative, MARKUP_FILE } from './link-targets.ts';
import { Repairs } from './repairs.ts';
import { isSourceFile, SourceFile } from './source-file.ts';
import { SourcePages } from './source-pages.ts';

const ANY_FILE = /^[^.]/;
/** These turn a link to a source file into one to its page, and those do only with a plug-in. */
const FOLLOWS_FILES = /^(mkdocs\.ya?ml|docusaurus\.config\.\w+|book\.toml|conf\.py)$/;
const KEEPS_LINKS = /^((hugo|config)\.(toml|ya?ml|json)|_config\.ya?ml)$/;
const OUTPUT_FOLDERS = ['public', '_site', 'site', 'build', '_build', 'dist', 'out'];

/** A site's source folder, beside a report of the site. */
export interface Sources {
  rows: UrlRows;
  repairs: Repairs;
  pages: SourcePages;
  /** Every file, of any kind, by its path from the top. */
  paths: Set<string>;
  isRepository: boolean;
  /** The generator turns a link to a source file into one to its page, as MkDocs does. */
  followsFiles: boolean;
  files: FolderFiles;
  /** Each file that may hold links, read anew. */
  each(): Iterable<SourceFile>;
}

function filesAt(path: string): FolderFiles {
  try {
    if (statSync(path).isDirectory()) return new FolderFiles(realpathSync.native(path), path);
  } catch (error) {
    throw new CensusError(`Cannot read ${path}: ${causeOf(error)}.`);
  }
  throw new CensusError(`${path} is a file. Give the folder that holds the site's sources.`);
}

/** By their real paths, which all lie inside the folder. What a generator wrote there is no source. */
function pathsIn(files: FolderFiles, pages: SourcePages, isRepository: boolean): string[] {
  const found = ['', ...(files.find(['.github'])?.path === '.github' ? ['.github'] : [])].flatMap((top) =>
    files.search(ANY_FILE, top),
  );
  const paths = [
    ...new Set(found.flatMap((shown) => (shown.endsWith('/') ? [] : (files.file(shown.split('/')) ?? [])))),
  ];
  if (isRepository) return paths;
  const outputs = [...pages.innerFolders, ...OUTPUT_FOLDERS];
  const own = paths.filter((path) => !outputs.some((folder) => path.startsWith(`${folder}/`)));
  const isGenerated = own.some(
    (path) => FOLLOWS_FILES.test(path) || KEEPS_LINKS.test(path) || /(^|\/)_?index\.(mdx?|rst)$/.test(path),
  );
  return isGenerated ? own : paths;
}

/** The report shows it, by what became of most links to Markdown files that exist. Without any, the generator's settings do. */
function followsFiles({ each, pages, paths, rows }: Sources): boolean {
  let [followed, kept] = [0, 0];
  for (const file of each()) {
    const [page] = pages.urlsOf(file.path);
    for (const link of page && MARKUP_FILE.test(file.path) ? file.links() : []) {
      const value = link.syntax === 'markdown' && !link.obstacle ? file.linkValue(link) : '';
      const isToFile =
        MARKUP_FILE.test(partsOf(value)[0]) && isRelative(value) && paths.has(fileBeside(file.path, value));
      if (!isToFile) continue;
      if (rows.has(withoutHash(URL.parse(value, page)?.href ?? ''))) kept++;
      else followed++;
    }
  }
  if (followed + kept > 0) return followed > kept;
  const names = [...paths];
  return names.some((name) => FOLLOWS_FILES.test(name)) || !names.some((name) => KEEPS_LINKS.test(name));
}

export async function openSources(reportPath: string, path: string): Promise<Sources> {
  const [report, folder] = [await readLocalReport(reportPath), localFolder(reportPath)];
  const [files, rows] = [filesAt(path), await UrlRows.of(folder)];
  const isRepository = upgraded(report).folderUrls.length > 0 && MARKDOWN_FILE.test(report.startUrls[0] ?? '');
  const pages = new SourcePages(upgraded(report), rows, files.root);
  const paths = new Set(pathsIn(files, pages, isRepository));
  function* each(): Iterable<SourceFile> {
    for (const file of [...paths].filter(isSourceFile).sort()) {
      try {
        yield new SourceFile(file, files.read(file));
      } catch (error) {
        // `files` has a note of it.
        if (!(error instanceof CensusError)) throw error;
      }
    }
  }
  pages.assign(each(), [...paths]);
  const repairs = await Repairs.of(folder, report, rows, isRepository);
  const sources = { files, each, rows, repairs, pages, paths, isRepository, followsFiles: false };
  return { ...sources, followsFiles: !isRepository && followsFiles(sources) };
}
