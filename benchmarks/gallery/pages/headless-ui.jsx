import { useState } from "react";
import { createRoot } from "react-dom/client";
import * as H from "@headlessui/react";
import "./headless-ui.css";

// Bug: a guest is offered Delete.
const mayDelete = window.BUG;

function App() {
  const [open, setOpen] = useState(false);
  return (
    <main>
      <H.Menu>
        <H.MenuButton>Account</H.MenuButton>
        <H.MenuItems anchor="bottom start" transition className="fade">
          <H.MenuItem>
            <button onClick={() => setOpen(true)}>Rename</button>
          </H.MenuItem>
          {mayDelete && (
            <H.MenuItem>
              <button>Delete</button>
            </H.MenuItem>
          )}
        </H.MenuItems>
      </H.Menu>
      <H.Dialog open={open} onClose={setOpen} className="dialog">
        <H.DialogBackdrop transition className="fade backdrop" />
        <div className="centre">
          <H.DialogPanel transition className="fade">
            <H.DialogTitle>Your name</H.DialogTitle>
            <input aria-label="Name" data-autofocus />
            <H.CloseButton>Done</H.CloseButton>
          </H.DialogPanel>
        </div>
      </H.Dialog>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
