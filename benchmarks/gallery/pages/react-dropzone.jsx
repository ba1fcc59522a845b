import { useState } from "react";
import { createRoot } from "react-dom/client";
import { useDropzone } from "react-dropzone";

function App() {
  const [rows, setRows] = useState([]);
  const { getRootProps, getInputProps, fileRejections } = useDropzone({
    // Bug: takes any kind of file.
    accept: window.BUG ? undefined : { "text/csv": [".csv"] },
    onDropAccepted: async ([file]) => setRows((await file.text()).split("\n")),
  });
  return (
    <main>
      <div {...getRootProps()}>
        <input {...getInputProps({ "aria-label": "Guest list" })} />
        <p>Drop a file here, or click</p>
      </div>
      {fileRejections.map(({ file }) => (
        <p key={file.name} role="alert">
          {file.name} is not a CSV file
        </p>
      ))}
      <ul>
        {rows.map((row) => (
          <li key={row}>{row}</li>
        ))}
      </ul>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
