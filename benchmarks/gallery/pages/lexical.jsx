import { useState } from "react";
import { createRoot } from "react-dom/client";
import { $getRoot, CLEAR_EDITOR_COMMAND } from "lexical";
import { ClearEditorPlugin } from "@lexical/react/LexicalClearEditorPlugin";
import { LexicalComposer } from "@lexical/react/LexicalComposer";
import { useLexicalComposerContext } from "@lexical/react/LexicalComposerContext";
import { ContentEditable } from "@lexical/react/LexicalContentEditable";
import { LexicalErrorBoundary } from "@lexical/react/LexicalErrorBoundary";
import { RichTextPlugin } from "@lexical/react/LexicalRichTextPlugin";

function Chat() {
  const [editor] = useLexicalComposerContext();
  const [messages, setMessages] = useState([]);
  const send = () => {
    setMessages([...messages, editor.read(() => $getRoot().getTextContent())]);
    editor.dispatchCommand(CLEAR_EDITOR_COMMAND);
  };
  return (
    <main>
      <ul>
        {messages.map((message, index) => (
          <li key={index}>{message}</li>
        ))}
      </ul>
      <RichTextPlugin
        contentEditable={<ContentEditable aria-label="Message" />}
        placeholder={<p>Say something</p>}
        ErrorBoundary={LexicalErrorBoundary}
      />
      {/* Bug: nothing handles the command to clear. */}
      {!window.BUG && <ClearEditorPlugin />}
      <button onClick={send}>Send</button>
    </main>
  );
}

createRoot(document.getElementById("root")).render(
  <LexicalComposer initialConfig={{ namespace: "chat", onError: console.error }}>
    <Chat />
  </LexicalComposer>,
);
