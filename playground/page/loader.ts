// The page's script is stored compressed, as the module is. This unpacks and runs it.

import { unpacked } from "./packing.ts";

unpacked("script")
  .then(async (script) => {
    document.body.append(Object.assign(document.createElement("script"), { text: await script.text() }));
  })
  .catch((error) => document.body.replaceChildren(`The playground cannot start in this browser: ${error}`));
