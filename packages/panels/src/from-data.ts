import { asTable, type Data } from "@sondage/core";
import { type FramedPanel, personaFrame } from "./frame.ts";
import { panelFromRows, type RowsOptions } from "./from-rows.ts";

/**
 * Personas from whole rows of microdata, drawn with replacement and in proportion to any weight. Only the fields named
 * in `columns`, `answers` or the template are sent or stored.
 */
export function panelFromData(data: Data, options: RowsOptions): FramedPanel {
  const table = asTable(data);
  return panelFromRows({ kind: "data", table, frame: personaFrame(table, options) }, options);
}
