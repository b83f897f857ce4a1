import type { Tool } from "../../src/tool.js";
import { capturePane } from "./capture-pane.js";
import { checkPane } from "./check-pane.js";
import { listPanes } from "./list-panes.js";
import { nudgePane } from "./nudge-pane.js";
import { scanPanes } from "./scan-panes.js";
import { watchPanes } from "./watch-panes.js";

export const paneTools: readonly Tool[] = [listPanes, capturePane, checkPane, scanPanes, watchPanes, nudgePane];
