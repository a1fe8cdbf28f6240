/* The steps of fe.h for assembly, where each back end defines these macros. */
#define FORMULA(name) begin_formula name
#define END_FORMULA end_formula
#define ADD(out, a, b) step add, out, a, b
#define SUB(out, a, b) step subtract, out, a, b
#define MUL(out, a, b) step multiply, out, a, b
#define SQUARE(out, a) step square, out, a
#define SELECT(out, a, b) step select, out, a, b
#define HALVE(out, a) step halve, out, a
#define ADD_A24(out, a, b) step add_a24, out, a, b
