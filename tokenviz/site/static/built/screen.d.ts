export { mountScreen } from "../../../screen/static/mount.js";
