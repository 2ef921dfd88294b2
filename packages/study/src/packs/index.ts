export { dataFolder } from "./data-folder.ts";
export {
  getInstrumentPack,
  type InstrumentPackEntry,
  listInstrumentPacks,
  saveInstrumentPack,
} from "./instrument-packs.ts";
export { getPersonaPack, listPersonaPacks, type PersonaPackEntry, savePersonaPack } from "./persona-packs.ts";
export { packYaml } from "./shelf.ts";
