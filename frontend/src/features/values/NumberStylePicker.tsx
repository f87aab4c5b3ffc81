export { NumberStylePicker as default } from "@/views/analyses/NumberStylePicker";
