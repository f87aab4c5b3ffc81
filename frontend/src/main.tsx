import "@fontsource-variable/inter";
import "@/shared/theme.css";
import "@/shared/controls.css";
import { createRoot } from "react-dom/client";
import { App } from "@/app/App";
import { openRoute } from "@/app/routes";
import { startThemeSync } from "@/shared/theme";

// Radix's dialogs and menus add a style sheet, and read its CSP nonce from this global.
Object.assign(globalThis, { __webpack_nonce__: document.querySelector("style")?.nonce });

startThemeSync();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App {...openRoute()} />);
