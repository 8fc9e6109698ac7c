// For the type checker alone: these come from the code that is put before player.js and shell.js.
declare const mount: typeof import("../../views/replay/player/mount.js").mount;
declare const guardClicks: typeof import("./clicks.js").guardClicks;
declare const fitToFrame: typeof import("../../views/embed.js").fitToFrame;
declare const offerEmbedCode: typeof import("../../views/embed.js").offerEmbedCode;
