#include "fuzz/run/search/campaign.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/format/random.h"

typedef struct {
    campaign *run;
    uint64_t seed;
} job_order;

static void end_job(campaign *self) {
    g_mutex_lock(&self->lock);
    self->jobs_running--;
    g_cond_signal(&self->job_ended);
    g_mutex_unlock(&self->lock);
}

static gpointer run_job(gpointer data) {
    g_autofree job_order *order = data;
    GError *failure = NULL;
    if (!order->run->options.job(order->run, order->seed, &failure)) {
        campaign_stop(order->run, failure);
    }
    end_job(order->run);
    return NULL;
}

static bool start_job(campaign *self, uint64_t seed, unsigned most) {
    g_mutex_lock(&self->lock);
    bool has_room = self->jobs_running < most;
    self->jobs_running += has_room;
    g_mutex_unlock(&self->lock);
    if (!has_room) {
        return false;
    }
    job_order *order = g_memdup2(&(job_order){self, seed}, sizeof *order);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GThread) thread = g_thread_try_new("job", run_job, order, &cause);
    if (thread == NULL) {
        GError *failure = NULL;
        fail_usage(
            &failure,
            "cannot start a job: %s; raise the limit on tasks (ulimit -u), or give fewer --jobs",
            cause->message);
        campaign_stop(self, failure);
        g_free(order);
        end_job(self);
    }
    return thread != NULL;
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
    self->signatures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (((jdk *)options->jdks->pdata[options->jdks->len - 1])->is_baseline) {
        self->comparison =
            comparison_new((jdk *const *)options->jdks->pdata, options->store, options->shards);
    }
    self->undecided = json_array();
    self->history = json_array();
    self->history_step = SECOND / 2;
    self->plans_saved = options->corpus->len - options->openings;
    self->jdk_states = g_new0(jdk_state, options->jdks->len);
    for (guint i = 0; i < options->jdks->len; i++) {
        jdk_state *where = &self->jdk_states[i];
        where->jdk = options->jdks->pdata[i];
        where->unexcused =
            unexcused_new(self->comparison == NULL ? options->known : NULL, where->jdk->version);
        where->bugs_tried = g_hash_table_new(g_str_hash, g_str_equal);
        where->answers = g_hash_table_new(NULL, NULL);
        where->lookalikes = lookalikes_new();
        where->bugs_seen = g_hash_table_new(g_str_hash, g_str_equal);
    }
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
           campaign_elapsed(self) >= self->options.duration;
}

int64_t campaign_elapsed(const campaign *self) {
    return monotonic_now() - self->options.started;
}

void campaign_free(campaign *self) {
    for (guint i = 0; i < self->options.jdks->len; i++) {
        unexcused_free(self->jdk_states[i].unexcused);
        g_hash_table_unref(self->jdk_states[i].bugs_tried);
        g_hash_table_unref(self->jdk_states[i].answers);
        lookalikes_free(self->jdk_states[i].lookalikes);
        g_hash_table_unref(self->jdk_states[i].bugs_seen);
    }
    g_free(self->jdk_states);
    json_decref(self->undecided);
    json_decref(self->history);
    g_hash_table_unref(self->announced);
    g_hash_table_unref(self->signatures);
    g_clear_pointer(&self->comparison, comparison_free);
    g_clear_error(&self->failure);
    g_cond_clear(&self->job_ended);
    g_mutex_clear(&self->lock);
    g_free(self);
}
