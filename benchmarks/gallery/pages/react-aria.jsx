import { createRoot } from "react-dom/client";
import {
  Button,
  ComboBox,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  Tag,
  TagGroup,
  TagList,
  useListData,
} from "react-aria-components";

const towns = ["Bergen", "Bern", "Porto"];

function App() {
  const stops = useListData({ initialItems: [{ id: "Oslo" }, { id: "Turku" }] });
  // Bug: passes the set of keys as one key.
  const remove = (keys) => (window.BUG ? stops.remove(keys) : stops.remove(...keys));
  return (
    <main>
      <ComboBox onSelectionChange={(id) => id && stops.append({ id })}>
        <Label>Town</Label>
        <Input />
        <Popover style={{ background: "white" }}>
          <ListBox>
            {towns.map((town) => (
              <ListBoxItem key={town} id={town}>
                {town}
              </ListBoxItem>
            ))}
          </ListBox>
        </Popover>
      </ComboBox>
      <TagGroup onRemove={remove}>
        <Label>Stops</Label>
        <TagList items={stops.items}>
          {({ id }) => (
            <Tag textValue={id}>
              {id}
              <Button slot="remove">x</Button>
            </Tag>
          )}
        </TagList>
      </TagGroup>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<App />);
