import { createApp } from "vue";
import { createVuetify } from "vuetify";
import "vuetify/styles";
import App from "./vuetify.vue";

createApp(App).use(createVuetify()).mount("#root");
