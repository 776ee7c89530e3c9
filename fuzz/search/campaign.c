#include "fuzz/search/campaign.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/random.h"

typedef struct {
    campaign *run;
    uint64_t seed;
} job_order;

static gpointer run_job(gpointer argument) {
    g_autofree job_order *order = argument;
    campaign *self = order->run;
    GError *failure = NULL;
    if (!self->options.job(self, order->seed, &failure)) {
        campaign_stop(self, failure);
    }
    g_mutex_lock(&self->lock);
    self->jobs_running--;
    g_cond_signal(&self->job_ended);
    g_mutex_unlock(&self->lock);
    return NULL;
}

campaign *campaign_start(const campaign_options *options) {
    campaign *self = g_new0(campaign, 1);
    self->options = *options;
    g_mutex_init(&self->lock);
    g_cond_init(&self->job_ended);
    self->announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->history = json_array();
    self->history_step = SECOND / 2;
    self->plans_saved = options->corpus->len - options->openings;
    self->territories = g_new0(territory, options->jdks->len);
    for (guint i = 0; i < options->jdks->len; i++) {
        self->territories[i].jdk = options->jdks->pdata[i];
        self->territories[i].steering = steering_new();
        self->territories[i].bugs_seen = g_hash_table_new(g_str_hash, g_str_equal);
    }
    self->jobs_running = options->jobs;
    self->threads = g_ptr_array_new();
    uint64_t random = options->seed;
    for (unsigned i = 0; i < options->jobs; i++) {
        job_order order = {self, random_next(&random)};
        g_ptr_array_add(self->threads,
                        g_thread_new("job", run_job, g_memdup2(&order, sizeof order)));
    }
    return self;
}

bool campaign_wait(campaign *self, int64_t time) {
    gint64 end = g_get_monotonic_time() + time / MICROSECOND;
    g_mutex_lock(&self->lock);
    while (self->jobs_running > 0 && g_cond_wait_until(&self->job_ended, &self->lock, end)) {
    }
    bool ended = self->jobs_running == 0;
    g_mutex_unlock(&self->lock);
    return ended;
}

void campaign_stop(campaign *self, GError *failure) {
    self->stopping = true;
    g_mutex_lock(&self->lock);
    if (self->failure == NULL) {
        self->failure = g_steal_pointer(&failure);
    }
    g_mutex_unlock(&self->lock);
    g_clear_error(&failure);
}

bool campaign_is_over(const campaign *self) {
    return self->stopping || self->options.runner.interrupted() ||
           monotonic_now() - self->options.started >= self->options.duration;
}

void campaign_free(campaign *self) {
    for (guint i = 0; i < self->threads->len; i++) {
        g_thread_join(self->threads->pdata[i]);
    }
    g_ptr_array_unref(self->threads);
    for (guint i = 0; i < self->options.jdks->len; i++) {
        steering_free(self->territories[i].steering);
        g_hash_table_unref(self->territories[i].bugs_seen);
    }
    g_free(self->territories);
    json_decref(self->history);
    g_hash_table_unref(self->announced);
    g_clear_error(&self->failure);
    g_cond_clear(&self->job_ended);
    g_mutex_clear(&self->lock);
    g_free(self);
}
