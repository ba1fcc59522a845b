<script setup>
import { ref } from "vue";

const user = localStorage.getItem("user");
const build = import.meta.env.PROD ? "production" : "development";
const hash = ref(location.hash);
const products = ref([]);
window.addEventListener("hashchange", () => (hash.value = location.hash));
fetch("/api/products").then(async (response) => (products.value = await response.json()));
</script>

<template>
  <h1>{{ user ? `Welcome, ${user}` : "Sign in" }}</h1>
  <aside>Filters</aside>
  <a href="#/cart">Cart</a>
  <p v-show="hash === '#/cart'">Your cart is empty</p>
  <ul>
    <li v-for="product in products" :key="product">{{ product }}</li>
  </ul>
  <footer>{{ build }}</footer>
</template>

<style scoped>
@media (max-width: 600px) {
  aside {
    display: none;
  }
}
</style>
