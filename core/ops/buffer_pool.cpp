#include "core/ops/buffer_pool.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>
#include <new>

#if __has_include(<pthread.h>)
#include <pthread.h>
#endif

namespace auglens {
namespace {

constexpr std::align_val_t alignment{64};
constexpr std::size_t smallestPooled = std::size_t{128} << 10;
constexpr std::size_t idleLimit = std::size_t{256} << 20;
constexpr std::size_t idleBlockLimit = 32;

struct Block {
    std::byte* data;
    std::size_t bytes;
};

class Pool {
public:
    void lock() { m_mutex.lock(); }
    void unlock() { m_mutex.unlock(); }

    std::byte* take(std::size_t bytes) {
        const std::scoped_lock lock(m_mutex);
        const auto found = std::ranges::find(m_idle, bytes, &Block::bytes);
        if (found == m_idle.end())
            return nullptr;
        std::byte* data = found->data;
        m_idleBytes -= bytes;
        m_idle.erase(found);
        return data;
    }

    void give(Block block) {
        const std::scoped_lock lock(m_mutex);
        m_idle.push_front(block);
        m_idleBytes += block.bytes;
        while (m_idleBytes > idleLimit || m_idle.size() > idleBlockLimit) {
            m_idleBytes -= m_idle.back().bytes;
            ::operator delete(m_idle.back().data, alignment);
            m_idle.pop_back();
        }
    }

private:
    std::mutex m_mutex;
    std::deque<Block> m_idle; // most recently used first
    std::size_t m_idleBytes = 0;
};

// Never destroyed: images in static storage may outlive any static pool.
Pool& pool() {
    static Pool* const instance = [] {
#if __has_include(<pthread.h>)
        // A loader's worker may be forked while another thread holds the lock.
        pthread_atfork([] { pool().lock(); }, [] { pool().unlock(); }, [] { pool().unlock(); });
#endif
        return new Pool;
    }();
    return *instance;
}

std::byte* fresh(std::size_t bytes) {
    return static_cast<std::byte*>(::operator new(bytes, alignment));
}

} // namespace

std::shared_ptr<std::byte> allocateBuffer(std::size_t bytes) {
    if (bytes < smallestPooled)
        return {fresh(bytes), [](std::byte* data) { ::operator delete(data, alignment); }};

    // Eight sizes per doubling, so that images of similar size share blocks.
    const std::size_t step = std::bit_floor(bytes) / 8;
    const std::size_t rounded = (bytes + step - 1) / step * step;
    std::byte* reused = pool().take(rounded);
    return {reused ? reused : fresh(rounded),
            [rounded](std::byte* data) { pool().give({data, rounded}); }};
}

} // namespace auglens
