import { useState, type ReactNode } from "react";

import type { Message, Version } from "@/ipc/types";
import { labelOf, parseResponse, type Tag } from "@/lib/response_tags";

function Card({ tag }: { tag: Tag }): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const label = labelOf(tag);
  if (!label) return null;
  return (
    <div className="card">
      <button aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
        {label}
      </button>
      <pre className={expanded ? undefined : "collapsed"}>{tag.body}</pre>
    </div>
  );
}

export function ChatMessage({ message, versions }: { message: Message; versions: Version[] }): ReactNode {
  const { role, content, approvalState, commitHash } = message;
  const parts = role === "user" ? [{ kind: "paragraph" as const, text: content }] : parseResponse(content);
  const age = versions.findIndex(({ oid }) => oid === commitHash);
  return (
    <div className={`message ${role}`} data-testid={`${role}-message`}>
      {parts.map((part, index) =>
        part.kind === "tag" ? <Card key={index} tag={part} /> : <p key={index}>{part.text}</p>,
      )}
      {approvalState === "rejected" && <div>Rejected</div>}
      {age >= 0 && <div>{`Version ${versions.length - age}: ${versions[age].message}`}</div>}
    </div>
  );
}
