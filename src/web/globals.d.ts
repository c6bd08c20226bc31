// For `./dev lint`: the names that the page's scripts use and TypeScript does not know.

// Emscripten's
declare const createProgram: (options: object) => Promise<any>;
declare const LibraryManager: {library: object};
declare function mergeInto(library: object, functions: object): void;
declare function _malloc(bytes: number): number;
declare function UTF8ToString(address: number): string;
declare function newString(text: string): number; // bridge.js defines it, as $newString
declare const HEAPU8: Uint8Array, HEAPU32: Uint32Array, HEAPF64: Float64Array;

// The browser's
declare var CompressionStream: any, DecompressionStream: any;
interface WindowEventMap {
    paste: ClipboardEvent;
    gesturechange: Event & {scale: number};
}
