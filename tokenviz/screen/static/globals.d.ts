// bundle.py puts this constant before the scripts.
declare const STYLES: Record<string, string>;
