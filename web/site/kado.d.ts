// What wasm-bindgen makes of `src/wasm.rs`, and what `examples/site.rs` tells the service worker.

export function initSync(source: { module: WebAssembly.Module }): void;

export class Kado {
  constructor(seed: bigint);
  handle(route: string, body: Uint8Array): { status: number; body: string; free(): void };
}

declare global {
  const SITE: { version: string; files: string[] };
}
