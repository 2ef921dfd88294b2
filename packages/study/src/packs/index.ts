export { dataFolder } from "./data-folder.ts";
export {
  getInstrumentPack,
  type InstrumentPackEntry,
  instrumentShelf,
  listInstrumentPacks,
  saveInstrumentPack,
} from "./instrument-packs.ts";
export {
  getPersonaPack,
  listPersonaPacks,
  type PersonaPackEntry,
  personaShelf,
  savePersonaPack,
} from "./persona-packs.ts";
export { packYaml, readFileOrPack, writePackFile } from "./shelf.ts";
