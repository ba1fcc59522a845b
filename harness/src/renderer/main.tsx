import { createRoot } from "react-dom/client";

import { createIpcRenderer, httpTransport } from "@/bridge/ipc_renderer";

import { App } from "./App";
import { Store } from "./store";

window.electron = { ipcRenderer: createIpcRenderer(httpTransport(location.origin)) };
createRoot(document.getElementById("root")!).render(<App store={new Store(window.electron.ipcRenderer)} />);
