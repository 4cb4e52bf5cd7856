// The file system that a workload's scratch folder is on.
#pragma once

#include "base/json.h"

#define USUAL_GUEST_DISK "16G"

// Where scratch folders and guests' disks are made.
char *room_folder(const json_t *options);

// Where its scripts run: a profile's in the folder that it was installed in.
const char *room_of_work(const json_t *recipe, const char *scratch);

// NULL when the folder has that many bytes free. `remedy` is what moves it elsewhere.
char *room_shortage(double bytes, const char *folder, const char *remedy);

// Why a recipe cannot work in that folder; NULL when it can.
char *room_obstacle(const json_t *recipe, const char *folder);
