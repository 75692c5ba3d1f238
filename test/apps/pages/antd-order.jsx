import * as antd from 'antd';
import { createRoot } from 'react-dom/client';

const { Button, Cascader, Checkbox, DatePicker, Form, Input, InputNumber, Radio, Select } = antd;
const { Slider, Switch, TimePicker, TreeSelect, Upload, message } = antd;

const option = (value, children) => ({ value, label: value, title: value, children });
const options = (...values) => values.map((value) => option(value));

const CUSTOMERS = Array.from({ length: 300 }, (_, index) => option(`Customer ${String(index).padStart(3, '0')}`));
const PLACES = [
  option('France', [option('Brittany', options('Rennes', 'Brest')), option('Alsace', options('Colmar'))]),
  option('Spain', [option('Galicia', options('Vigo'))]),
];
const DEPARTMENTS = [option('Engineering', options('Web', 'Firmware')), option('Sales')];

window.state = {};

function save(order) {
  window.state.saved = order;
  message.success('Order saved');
}

function Order() {
  const [form] = Form.useForm();
  window.state.form = form;
  return (
    <Form form={form} name="order" labelCol={{ span: 5 }} style={{ maxWidth: 760 }} onFinish={save}>
      <Form.Item name="title" label="Title" rules={[{ required: true, message: 'Give the order a title' }]}>
        <Input allowClear />
      </Form.Item>
      <Form.Item name="quantity" label="Quantity">
        <InputNumber min={1} max={50} />
      </Form.Item>
      <Form.Item name="status" label="Status">
        <Select options={options('Draft', 'Open', 'Closed for good')} />
      </Form.Item>
      <Form.Item name="customer" label="Customer">
        <Select showSearch options={CUSTOMERS} />
      </Form.Item>
      <Form.Item name="payer" label="Payer">
        <Select options={CUSTOMERS} />
      </Form.Item>
      <Form.Item name="tags" label="Tags">
        <Select mode="multiple" options={options('Red', 'Green', 'Blue')} />
      </Form.Item>
      <Form.Item name="place" label="Place">
        <Cascader options={PLACES} />
      </Form.Item>
      <Form.Item name="department" label="Department">
        <TreeSelect treeData={DEPARTMENTS} />
      </Form.Item>
      <Form.Item name="due" label="Due date">
        <DatePicker />
      </Form.Item>
      <Form.Item name="time" label="Time">
        <TimePicker format="HH:mm" />
      </Form.Item>
      <Form.Item name="rush" label="Rush">
        <Switch />
      </Form.Item>
      <Form.Item name="discount" label="Discount">
        <Slider />
      </Form.Item>
      <Form.Item name="weight" label="Weight" initialValue={[10, 90]}>
        <Slider range />
      </Form.Item>
      <Form.Item name="shipping" label="Shipping">
        <Radio.Group optionType="button" options={['Air', 'Sea']} />
      </Form.Item>
      <Form.Item name="files" label="Files" valuePropName="fileList" getValueFromEvent={(event) => event.fileList}>
        <Upload.Dragger accept=".txt" beforeUpload={() => false}>
          Drop a packing list here
        </Upload.Dragger>
      </Form.Item>
      <Form.Item name="checked" valuePropName="checked">
        <Checkbox>I have checked the order</Checkbox>
      </Form.Item>
      <Button type="primary" htmlType="submit">
        Save
      </Button>
    </Form>
  );
}

createRoot(document.getElementById('root')).render(<Order />);
