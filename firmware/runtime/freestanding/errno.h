/* For boards with no C library. */
#define EDOM 33
#define ERANGE 34
#define EINVAL 22
#define ENOMEM 12

extern int errno;
