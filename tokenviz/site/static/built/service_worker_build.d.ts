// The build puts this constant before service_worker.js.
declare const BUILD: { version: string; files: string[]; data: string[] };
