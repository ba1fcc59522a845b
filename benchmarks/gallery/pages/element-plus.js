import { createApp } from "vue";
import "element-plus/dist/index.css";
import App from "./element-plus.vue";

createApp(App).mount("#root");
