/* Notice a program that has run wild, stop the core, and say what happened in plain words. */
#ifndef FAULTS_H
#define FAULTS_H

#include <simavr/sim_avr.h>

/* simavr tells of faults only in its log. Call this before anything else of simavr's. */
void faults_take_over_log(void);

/* Call this last, once all I/O registers have their handlers. */
void faults_attach(avr_t *avr);

/* What happened to a core in the state cpu_Crashed, and at which instruction. 0 is unknown. */
const char *faults_cause(void);
uint32_t faults_place(void);

/* Tell the probe both, and forget them. */
void faults_report(void);

/* Only the first few faults after a reset are reported, since an image may fault as fast as it starts. */
void faults_reset(void);

#endif
