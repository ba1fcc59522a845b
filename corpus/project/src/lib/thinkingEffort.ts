export const EFFORTS = [
  { value: "brief", label: "Short" },
  { value: "full", label: "Long" },
];
