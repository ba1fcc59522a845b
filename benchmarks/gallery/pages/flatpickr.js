import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

// Bug: takes Sunday for day 7.
const sunday = window.BUG ? 7 : 0;
flatpickr("input", { defaultDate: "2025-03-10", disable: [(date) => date.getDay() === sunday] });
