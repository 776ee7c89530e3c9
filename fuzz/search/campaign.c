#include "fuzz/search/campaign.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/random.h"

static void run_job(gpointer order, gpointer run) {
    g_autofree uint64_t *seed = order;
    campaign *self = run;
    GError *failure = NULL;
    if (!self->options.job(self, *seed, &failure)) {
        campaign_stop(self, failure);
    }
    g_mutex_lock(&self->lock);
    self->jobs_running--;
    g_cond_signal(&self->job_ended);
    g_mutex_unlock(&self->lock);
}

static bool start_job(campaign *self, uint64_t seed, unsigned most) {
    g_mutex_lock(&self->lock);
    bool has_room = self->jobs_running < most;
    self->jobs_running += has_room;
    g_mutex_unlock(&self->lock);
    if (has_room) {
        g_thread_pool_push(self->threads, g_memdup2(&seed, sizeof seed), NULL);
    }
    return has_room;
}

bool campaign_relieve(campaign *self, uint64_t seed) {
    enum {
        WAITING_PER_JOB = 3
    };
    return !campaign_is_over(self) &&
           start_job(self, seed, (1 + WAITING_PER_JOB) * self->options.jobs);
}

campaign *campaign_start(const campaign_options *options) {
    campaign *self = g_new0(campaign, 1);
    self->options = *options;
    g_mutex_init(&self->lock);
    g_cond_init(&self->job_ended);
    self->announced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->undecided = json_array();
    self->history = json_array();
    self->history_step = SECOND / 2;
    self->plans_saved = options->corpus->len - options->openings;
    self->territories = g_new0(territory, options->jdks->len);
    for (guint i = 0; i < options->jdks->len; i++) {
        territory *where = &self->territories[i];
        where->jdk = options->jdks->pdata[i];
        where->steering = steering_new();
        where->unexcused = unexcused_new(options->known, where->jdk->version);
        where->lookalikes = lookalikes_new();
        where->bugs_seen = g_hash_table_new(g_str_hash, g_str_equal);
    }
    self->threads = g_thread_pool_new(run_job, self, -1, false, NULL);
    uint64_t random = options->seed;
    for (unsigned i = 0; i < options->jobs; i++) {
        start_job(self, random_next(&random), G_MAXUINT);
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
    g_thread_pool_free(self->threads, false, true);
    for (guint i = 0; i < self->options.jdks->len; i++) {
        steering_free(self->territories[i].steering);
        unexcused_free(self->territories[i].unexcused);
        lookalikes_free(self->territories[i].lookalikes);
        g_hash_table_unref(self->territories[i].bugs_seen);
    }
    g_free(self->territories);
    json_decref(self->undecided);
    json_decref(self->history);
    g_hash_table_unref(self->announced);
    g_clear_error(&self->failure);
    g_cond_clear(&self->job_ended);
    g_mutex_clear(&self->lock);
    g_free(self);
}
