import ElementPlus, { ElMessage, ElMessageBox } from 'element-plus';
import chinese from 'element-plus/es/locale/lang/zh-cn';
import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';
import 'element-plus/dist/index.css';

const option = (value, children) => ({ value, label: value, children });
const AREAS = [option('浙江', [option('杭州'), option('宁波')]), option('江苏', [option('南京')])];

const state = reactive({
  name: '',
  city: '',
  tags: [],
  area: [],
  date: '',
  count: 1,
  score: 0,
  active: false,
  plan: '',
  hobbies: [],
  people: [
    { name: '张三', age: 31 },
    { name: '李四', age: 25 },
    { name: '王五', age: 40 },
  ],
});
window.state = state;

function save() {
  state.saved = true;
  ElMessage.success('保存成功');
}

function remove(person) {
  ElMessageBox.confirm('此操作不可恢复，是否继续？', '提示', {
    callback(answer) {
      if (answer === 'confirm') state.people = state.people.filter((each) => each !== person);
    },
  });
}

const template = `
  <el-form label-width="80px" style="width: 600px">
    <el-form-item label="姓名"><el-input v-model="state.name" /></el-form-item>
    <el-form-item label="城市">
      <el-select v-model="state.city"><el-option v-for="city in ['北京', '上海', '广州']" :value="city" /></el-select>
    </el-form-item>
    <el-form-item label="标签">
      <el-select v-model="state.tags" multiple filterable>
        <el-option v-for="tag in ['红', '绿', '蓝']" :value="tag" />
      </el-select>
    </el-form-item>
    <el-form-item label="地区"><el-cascader v-model="state.area" :options="AREAS" /></el-form-item>
    <el-form-item label="日期"><el-date-picker v-model="state.date" value-format="YYYY-MM-DD" /></el-form-item>
    <el-form-item label="数量"><el-input-number v-model="state.count" :max="10" /></el-form-item>
    <el-form-item label="评分"><el-slider v-model="state.score" /></el-form-item>
    <el-form-item label="启用"><el-switch v-model="state.active" /></el-form-item>
    <el-form-item label="套餐">
      <el-radio-group v-model="state.plan"><el-radio value="月付">月付</el-radio><el-radio value="年付">年付</el-radio></el-radio-group>
    </el-form-item>
    <el-form-item label="爱好">
      <el-checkbox-group v-model="state.hobbies">
        <el-checkbox value="读书">读书</el-checkbox><el-checkbox value="跑步">跑步</el-checkbox>
      </el-checkbox-group>
    </el-form-item>
    <el-button @click="save">保存</el-button>
  </el-form>
  <el-table :data="state.people" @sort-change="state.order = $event.order">
    <el-table-column prop="name" label="名字" />
    <el-table-column prop="age" label="年龄" sortable />
    <el-table-column label="操作">
      <template #default="{ row }"><el-button link @click="remove(row)">删除</el-button></template>
    </el-table-column>
  </el-table>`;

createApp({ template, setup: () => ({ state, AREAS, save, remove }) })
  .use(ElementPlus, { locale: chinese })
  .mount('#root');
