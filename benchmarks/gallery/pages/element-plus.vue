<script setup>
import { reactive, ref } from "vue";
import {
  ElButton,
  ElForm,
  ElFormItem,
  ElInput,
  ElMessage,
  ElOption,
  ElSelect,
  ElTable,
  ElTableColumn,
} from "element-plus";

const form = ref();
const ticket = reactive({ title: "", priority: "Low" });
const tickets = ref([]);

async function create() {
  const valid = form.value.validate().catch(() => false);
  // Bug: does not wait for the validation.
  if (!(window.BUG ? valid : await valid)) return;
  tickets.value.push({ ...ticket });
  ElMessage.success("Ticket created");
}
</script>

<template>
  <ElForm ref="form" :model="ticket">
    <ElFormItem label="Title" prop="title" :rules="{ required: true, message: 'Give a title' }">
      <ElInput v-model="ticket.title" />
    </ElFormItem>
    <ElFormItem label="Priority">
      <ElSelect v-model="ticket.priority">
        <ElOption value="Low" />
        <ElOption value="High" />
      </ElSelect>
    </ElFormItem>
    <ElButton type="primary" @click="create">Create</ElButton>
  </ElForm>
  <ElTable :data="tickets">
    <ElTableColumn prop="title" label="Ticket" />
    <ElTableColumn prop="priority" label="Priority" />
  </ElTable>
</template>
