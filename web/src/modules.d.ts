// Go's wasm_exec.js, which the site build takes from the toolchain. It defines the global class Go.
declare module "go:wasm_exec";
declare module "*.css";
