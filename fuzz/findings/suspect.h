// The values of a finding's `suspect`.
#pragma once

#define SUSPECT_VM "vm"
#define SUSPECT_AGENT "agent"
#define SUSPECT_OPEN "cannot tell"
