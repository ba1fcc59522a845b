import { useState } from "react";
import { createRoot } from "react-dom/client";
import {
  Alert,
  Autocomplete,
  Button,
  Dialog,
  DialogActions,
  DialogContent,
  DialogTitle,
  MenuItem,
  Snackbar,
  TextField,
} from "@mui/material";

function App() {
  const [open, setOpen] = useState(false);
  const [person, setPerson] = useState(null);
  const [role, setRole] = useState("Viewer");
  const [notice, setNotice] = useState("");
  const send = () => {
    setNotice(`${person} invited as ${role}`);
    setOpen(false);
  };
  return (
    <main>
      <Button onClick={() => setOpen(true)}>Invite</Button>
      <Dialog open={open} onClose={() => setOpen(false)} fullWidth>
        <DialogTitle>New member</DialogTitle>
        <DialogContent>
          <Autocomplete
            options={["Ada", "Alan", "Grace"]}
            value={person}
            onChange={(_, value) => setPerson(value)}
            renderInput={(params) => <TextField {...params} label="Person" margin="normal" />}
          />
          <TextField
            select
            label="Role"
            value={role}
            onChange={(event) => setRole(event.target.value)}
          >
            <MenuItem value="Viewer">Viewer</MenuItem>
            <MenuItem value="Editor">Editor</MenuItem>
          </TextField>
        </DialogContent>
        <DialogActions>
          {/* Bug: can be sent with nobody chosen. */}
          <Button disabled={window.BUG ? person === undefined : !person} onClick={send}>
            Send
          </Button>
        </DialogActions>
      </Dialog>
      <Snackbar open={Boolean(notice)}>
        <Alert>{notice}</Alert>
      </Snackbar>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
