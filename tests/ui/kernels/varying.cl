#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define MORE_float
#define MORE_int
#define MORE_double , int more
kernel void shifty(global real* x JOIN(MORE_, real)) {}

#define NAME_float narrow
#define NAME_double wide
#define NAME_int narrow
kernel void JOIN(NAME_, real)(global real* x) {}
