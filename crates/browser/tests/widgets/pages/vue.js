import { createApp, reactive, ref, watch } from "vue/dist/vue.esm-browser.prod.js";
import { FORM, asPhone, fruitsLike } from "./data.js";
import { report, show } from "./report.js";

const template = `<main>
  <p><label>Name <input v-model="form.name"></label></p>
  <p><label>Phone <input :value="form.phone" @input="form.phone = asPhone($event.target.value)"></label></p>
  <p><label>Quantity <input :value="form.quantity" @input="takeDigits"></label></p>
  <p><label>Notes <textarea v-model.lazy="form.notes"></textarea></label></p>
  <p><label>Gift <input type="checkbox" v-model="form.gift"></label></p>
  <p><label>Terms <input type="checkbox" :checked="form.terms" @click.prevent></label></p>
  <p><label>Size <select v-model="form.size">
    <option value="s">Small</option><option value="m">Medium</option><option value="l">Large</option>
  </select></label></p>
  <p><label>Plan <select :value="form.plan" @change="$forceUpdate()">
    <option value="free">Free</option><option value="pro">Pro</option>
  </select></label></p>
  <p><label>Day <input type="date" v-model="form.day"></label></p>
  <p><label>Volume <input type="range" max="10" v-model="form.volume"></label></p>
  <form @submit.prevent="report('submitted', results)"><label>Search <input v-model="form.query"></label></form>
  <ul><li v-for="fruit in results">{{ fruit }}</li></ul>
</main>`;

function setup() {
  const form = reactive({ ...FORM });
  const results = ref([]);
  watch(form, () => Object.entries(form).forEach(([name, value]) => report(name, value)), { immediate: true });
  watch(
    () => form.query,
    (query, _, onCleanup) => {
      const timer = setTimeout(() => (results.value = fruitsLike(query)), 300);
      onCleanup(() => clearTimeout(timer));
    },
  );
  const takeDigits = ({ target }) => {
    if (/^\d*$/.test(target.value)) form.quantity = target.value;
    else target.value = form.quantity;
  };
  return { form, results, asPhone, takeDigits, report };
}

show("<div id=app></div>");
createApp({ template, setup }).mount("#app");
