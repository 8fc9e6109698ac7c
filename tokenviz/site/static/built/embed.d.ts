export { fitToFrame, offerEmbedCode } from "../../../views/embed.js";
