# Lets bubblewrap make its namespaces inside these containers, so that they can take users' own code.
# A host with Ubuntu 24.04 or later also needs kernel.apparmor_restrict_unprivileged_userns=0.
x-sandbox: &sandbox
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

services:
  api:
    environment: { CIPHERBED_CHECK_SANDBOX: "false" } # It builds nothing, and so keeps its profiles.
  builder: *sandbox
  lab: *sandbox
