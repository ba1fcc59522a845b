export const notes: string[] = JSON.parse(localStorage.getItem("notes") ?? "[]");

export function addNote(text: string) {
  notes.push(text);
  localStorage.setItem("notes", JSON.stringify(notes));
}
