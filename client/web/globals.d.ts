// What `build` puts before offline.js.
declare const BUNDLE: string;
declare const FILES: string[];
