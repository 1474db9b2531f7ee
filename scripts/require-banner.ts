/** Bundled CommonJS packages call `require` for Node's own modules, and an ES module has none. */
export const REQUIRE_BANNER = "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);";
