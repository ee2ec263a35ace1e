int deep();
int near() { return deep(); }
