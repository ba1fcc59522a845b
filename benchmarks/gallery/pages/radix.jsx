import { useState } from "react";
import { createRoot } from "react-dom/client";
import { AlertDialog, DropdownMenu, Select } from "radix-ui";

const panel = { position: "fixed", top: "30%", left: "40%", padding: 16, background: "white" };

function App() {
  const [asking, setAsking] = useState(false);
  const [archived, setArchived] = useState(false);
  const archive = () => setArchived(true);
  return (
    <main>
      <h1>{archived ? "Archived project" : "Active project"}</h1>
      <Select.Root defaultValue="Private">
        <Select.Trigger aria-label="Visibility">
          <Select.Value />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper">
            <Select.Viewport>
              {["Private", "Public"].map((each) => (
                <Select.Item key={each} value={each}>
                  <Select.ItemText>{each}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content>
            <DropdownMenu.Item onSelect={() => setAsking(true)}>Archive</DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <AlertDialog.Root open={asking} onOpenChange={setAsking}>
        <AlertDialog.Portal>
          <AlertDialog.Overlay style={{ position: "fixed", inset: 0, background: "#0005" }} />
          <AlertDialog.Content style={panel}>
            <AlertDialog.Title>Archive it?</AlertDialog.Title>
            <AlertDialog.Description>Nobody can edit it then.</AlertDialog.Description>
            {/* Bug: Cancel archives too. */}
            <AlertDialog.Cancel onClick={window.BUG ? archive : undefined}>
              Cancel
            </AlertDialog.Cancel>
            <AlertDialog.Action onClick={archive}>Confirm</AlertDialog.Action>
          </AlertDialog.Content>
        </AlertDialog.Portal>
      </AlertDialog.Root>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
