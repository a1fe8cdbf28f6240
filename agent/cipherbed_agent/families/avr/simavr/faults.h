/* Notice a program that has run wild, stop the core, and say what happened in plain words. */
#ifndef FAULTS_H
#define FAULTS_H

#include <simavr/sim_avr.h>

/* simavr tells of faults only in its log. Call this before anything else of simavr's. */
void faults_take_over_log(void);

/* Call this last, once all I/O registers have their handlers. */
void faults_attach(avr_t *avr);

/* Tell the probe what happened to a core in the state cpu_Crashed. */
void faults_report(const avr_t *avr);

/* Only the first few faults after a reset are reported, since an image may fault as fast as it starts. */
void faults_reset(void);

#endif
