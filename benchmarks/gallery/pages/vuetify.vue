<script setup>
import { ref } from "vue";
import {
  VApp,
  VBtn,
  VCard,
  VDataTable,
  VDialog,
  VMain,
  VSelect,
  VTextField,
} from "vuetify/components";

const crew = [
  { name: "Ada", port: "Bergen" },
  { name: "Alan", port: "Porto" },
];
const search = ref("");
const open = ref(false);
const shift = ref("Day");
// Bug: the search skips the ports.
const searched = window.BUG ? ["name"] : ["name", "port"];
</script>

<template>
  <VApp>
    <VMain>
      <VTextField v-model="search" label="Search" />
      <VDataTable :items="crew" :search="search" :filter-keys="searched" />
      <p data-testid="shift">{{ shift }} shift</p>
      <VBtn @click="open = true">Settings</VBtn>
      <VDialog v-model="open" width="400">
        <VCard title="Settings">
          <VSelect v-model="shift" label="Shift" :items="['Day', 'Night']" />
          <VBtn @click="open = false">Done</VBtn>
        </VCard>
      </VDialog>
    </VMain>
  </VApp>
</template>
