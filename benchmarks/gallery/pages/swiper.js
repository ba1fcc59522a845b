import Swiper from "swiper/bundle";
import "swiper/css/bundle";

const swiper = new Swiper(".swiper", {
  navigation: { prevEl: ".swiper-button-prev", nextEl: ".swiper-button-next" },
  pagination: { el: ".swiper-pagination", clickable: true },
});
swiper.on("slideChange", () => {
  // Bug: the caption is one slide behind.
  const index = window.BUG ? swiper.previousIndex : swiper.activeIndex;
  document.querySelector("p").textContent = `Photo ${index + 1} of 3`;
});
